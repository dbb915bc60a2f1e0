<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.basaltmq</groupId>
    <artifactId>basaltmq-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>basaltmq-transaction</artifactId>
  <description>Transactional messages: a view of the log, and the owner that settles, checks and carries them.</description>

  <properties>
    <!-- Its tests are long, and share nothing. -->
    <forkCount>2</forkCount>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.basaltmq</groupId>
      <artifactId>basaltmq-timer</artifactId>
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
