// Runs every public static method of the named test classes. A test framework would need a package registry.
using System.Reflection;
using Arauto.Tests;

var tests = (args.Length > 0 ? args : [nameof(VerificationTests), nameof(TransportTests)])
    .Select(name => Type.GetType($"Arauto.Tests.{name}", throwOnError: true)!)
    .SelectMany(suite => suite.GetMethods(BindingFlags.Public | BindingFlags.Static))
    .ToArray();

var failed = 0;
foreach (var test in tests)
{
    try
    {
        var result = test.Invoke(null, BindingFlags.DoNotWrapExceptions, null, null, null);
        await (result as Task ?? Task.CompletedTask).WaitAsync(TimeSpan.FromSeconds(60));
        Console.WriteLine($"ok     {test.Name}");
    }
    catch (Exception error)
    {
        failed++;
        Console.WriteLine($"FAILED {test.Name}: {error}");
    }
}
Console.WriteLine($"{tests.Length - failed} passed, {failed} failed");
return failed == 0 && tests.Length > 0 ? 0 : 1;
