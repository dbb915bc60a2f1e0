<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.basaltmq</groupId>
    <artifactId>basaltmq-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>basaltmq-access</artifactId>
  <description>Users, policies, signatures, and what each request needs.</description>

  <dependencies>
    <dependency>
      <groupId>io.basaltmq</groupId>
      <artifactId>basaltmq-common</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- Only access.remoting needs it. Users and policies do not, and so neither does the broker core. -->
    <dependency>
      <groupId>io.basaltmq</groupId>
      <artifactId>basaltmq-remoting</artifactId>
      <version>${project.version}</version>
      <optional>true</optional>
    </dependency>
  </dependencies>
</project>
