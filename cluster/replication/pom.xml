<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.basaltmq</groupId>
    <artifactId>basaltmq-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>basaltmq-replication</artifactId>
  <description>Master and slave, on RocketMQ's classic HA protocol.</description>

  <dependencies>
    <dependency>
      <groupId>io.basaltmq</groupId>
      <artifactId>basaltmq-namesrv</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.basaltmq</groupId>
      <artifactId>basaltmq-remoting</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.basaltmq</groupId>
      <artifactId>basaltmq-store-file</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.basaltmq</groupId>
      <artifactId>basaltmq-store-file</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
