<?xml version="1.0"?>
<ruleset name="Arauto">
    <file>src</file>
    <file>examples</file>
    <file>tests</file>
    <arg name="extensions" value="php"/>
    <rule ref="PSR12"/>
    <rule ref="Generic.PHP.RequireStrictTypes"/>
    <rule ref="Generic.Arrays.DisallowLongArraySyntax"/>
</ruleset>
