<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.basaltmq</groupId>
    <artifactId>basaltmq-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>basaltmq-controller</artifactId>
  <description>The failover controller, on Apache Ratis.</description>

  <dependencies>
    <dependency>
      <groupId>io.basaltmq</groupId>
      <artifactId>basaltmq-remoting</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.basaltmq</groupId>
      <artifactId>basaltmq-access</artifactId>
      <version>${project.version}</version>
    </dependency>
  <dependency>
      <groupId>org.apache.ratis</groupId>
      <artifactId>ratis-server</artifactId>
      <version>${ratis.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.ratis</groupId>
      <artifactId>ratis-metrics-default</artifactId>
      <version>${ratis.version}</version>
      <scope>runtime</scope>
    </dependency>
  <dependency>
      <groupId>io.basaltmq</groupId>
      <artifactId>basaltmq-harness</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
