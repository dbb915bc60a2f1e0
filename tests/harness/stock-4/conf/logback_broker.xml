<?xml version="1.0" encoding="UTF-8"?>
<!-- RocketMQ 4.9 does not start without this file, and its jars hold none. -->
<configuration>
  <appender name="file" class="ch.qos.logback.core.FileAppender">
    <file>${user.home}/logs/rocketmqlogs/broker.log</file>
    <encoder>
      <pattern>%d %p %t - %m%n</pattern>
      <charset>UTF-8</charset>
    </encoder>
  </appender>
  <root level="INFO">
    <appender-ref ref="file"/>
  </root>
</configuration>
