<?xml version="1.0"?>
<phpunit bootstrap="tests/bootstrap.php" cacheResult="false" failOnRisky="true" failOnWarning="true"
         convertDeprecationsToExceptions="true" defaultTestSuite="unit">
    <php>
        <ini name="error_reporting" value="-1"/>
        <env name="no_proxy" value="127.0.0.1" force="true"/>
    </php>
    <testsuites>
        <testsuite name="unit">
            <directory>tests</directory>
            <exclude>tests/ServerTest.php</exclude>
        </testsuite>
        <!-- Needs ARAUTO_URL and ARAUTO_ADMIN_KEY: test/sdks/php.test.ts starts a server and sets them. -->
        <testsuite name="server">
            <file>tests/ServerTest.php</file>
        </testsuite>
    </testsuites>
</phpunit>
