<?xml version="1.0" encoding="UTF-8"?>
<!-- For the short-lived commands. A server changes over to conf/logback.xml when it starts. -->
<configuration>
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%level %replace(%msg){'\p{Cntrl}', ' '}%n</pattern>
    </encoder>
  </appender>
  <!-- On a machine with loopback alone, it warns of an id that nothing here uses. -->
  <logger name="io.netty.util.internal.MacAddressUtil" level="ERROR"/>

  <root level="WARN">
    <appender-ref ref="stderr"/>
  </root>
</configuration>
