using System.Runtime.CompilerServices;

namespace Arauto.Tests;

internal static class Assertions
{
    public static void True(bool condition, [CallerArgumentExpression(nameof(condition))] string what = "")
    {
        if (!condition)
        {
            throw new InvalidOperationException($"Not true: {what}");
        }
    }

    public static void Equal<T>(T expected, T actual, [CallerArgumentExpression(nameof(actual))] string what = "") =>
        True(Equals(expected, actual), $"{what} is {expected} (it is {actual})");

    public static void Sequence<T>(IEnumerable<T> expected, IEnumerable<T> actual) =>
        Equal(string.Join(" | ", expected), string.Join(" | ", actual), "the sequence");

    public static void Contains(string part, string? text) =>
        True(text?.Contains(part, StringComparison.Ordinal) == true, $"\"{text}\" contains \"{part}\"");

    public static TError Throws<TError>(Func<object> action) where TError : Exception =>
        Rejects<TError>(() => Task.FromResult(action())).GetAwaiter().GetResult();

    public static async Task<TError> Rejects<TError>(Func<Task> action) where TError : Exception
    {
        try
        {
            await action();
        }
        catch (TError error)
        {
            return error;
        }
        throw new InvalidOperationException($"Expected {typeof(TError).Name}, and nothing was thrown.");
    }
}
