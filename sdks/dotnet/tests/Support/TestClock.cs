namespace Arauto.Tests;

/// <summary>Stands still, and ends every wait at once after noting its length.</summary>
internal sealed class TestClock(long unixSeconds = TestClock.Start) : TimeProvider
{
    public const long Start = 1_790_000_000;

    public List<double> WaitedSeconds { get; } = [];

    public override DateTimeOffset GetUtcNow() => DateTimeOffset.FromUnixTimeSeconds(unixSeconds);

    public override ITimer CreateTimer(TimerCallback callback, object? state, TimeSpan dueTime, TimeSpan period)
    {
        WaitedSeconds.Add(dueTime.TotalSeconds);
        return base.CreateTimer(callback, state, TimeSpan.Zero, period);
    }
}
