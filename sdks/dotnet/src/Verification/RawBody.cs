using System.Text;

namespace Arauto;

/// <summary>A request's body exactly as it arrived. Pass bytes or a string: both convert to this.</summary>
public readonly struct RawBody
{
    private RawBody(ReadOnlyMemory<byte> bytes) => Bytes = bytes;

    internal ReadOnlyMemory<byte> Bytes { get; }

    public static implicit operator RawBody(byte[] bytes) => new(bytes);

    public static implicit operator RawBody(ReadOnlyMemory<byte> bytes) => new(bytes);

    public static implicit operator RawBody(Memory<byte> bytes) => new(bytes);

    public static implicit operator RawBody(string text) => new(Encoding.UTF8.GetBytes(text));
}
