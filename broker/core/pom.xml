<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.basaltmq</groupId>
    <artifactId>basaltmq-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>basaltmq-broker-core</artifactId>
  <description>The broker's rules: publishing, consuming, topics, groups and admin operations. It knows no wire.</description>

  <dependencies>
    <dependency>
      <groupId>io.basaltmq</groupId>
      <artifactId>basaltmq-filter</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.basaltmq</groupId>
      <artifactId>basaltmq-access</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.basaltmq</groupId>
      <artifactId>basaltmq-transaction</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.basaltmq</groupId>
      <artifactId>basaltmq-store-rocksdb</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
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
