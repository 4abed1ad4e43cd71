using System.Text;
using System.Text.Json;
using System.Text.Json.Serialization;
using System.Text.Json.Serialization.Metadata;
using System.Text.RegularExpressions;

namespace Arauto;

/// <summary>Marks a payment resource. Those use snake_case, inside an API that otherwise uses camelCase.</summary>
[AttributeUsage(AttributeTargets.Class)]
internal sealed class SnakeCaseAttribute : Attribute;

internal static class Json
{
    public static readonly JsonSerializerOptions Api = new()
    {
        PropertyNamingPolicy = JsonNamingPolicy.CamelCase,
        DefaultIgnoreCondition = JsonIgnoreCondition.WhenWritingNull,
        TypeInfoResolver = new DefaultJsonTypeInfoResolver { Modifiers = { ApplySnakeCase } },
        Converters = { new ExactStringConverter() },
    };

    public static readonly JsonSerializerOptions EventData = new(Api)
    {
        PropertyNamingPolicy = JsonNamingPolicy.SnakeCaseLower,
    };

    private static void ApplySnakeCase(JsonTypeInfo info)
    {
        if (!info.Type.IsDefined(typeof(SnakeCaseAttribute), inherit: true))
        {
            return;
        }
        foreach (var property in info.Properties)
        {
            property.Name = JsonNamingPolicy.SnakeCaseLower.ConvertName(property.Name);
        }
    }

    /// <summary>
    /// Arauto keeps every character, even half an emoji in a name that was cut short. The stock reader refuses
    /// that, which would make a whole page unreadable.
    /// </summary>
    private sealed class ExactStringConverter : JsonConverter<string>
    {
        public override string? Read(ref Utf8JsonReader reader, Type typeToConvert, JsonSerializerOptions options) =>
            reader.ValueIsEscaped ? Regex.Unescape(Encoding.UTF8.GetString(reader.ValueSpan)) : reader.GetString();

        public override void Write(Utf8JsonWriter writer, string value, JsonSerializerOptions options) =>
            writer.WriteStringValue(value);
    }
}
