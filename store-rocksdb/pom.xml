<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.basaltmq</groupId>
    <artifactId>basaltmq-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>basaltmq-store-rocksdb</artifactId>
  <description>The RocksDB databases: typed column families, the queue and key indexes, and metadata.</description>

  <properties>
    <!-- Its tests are long, and share nothing. -->
    <forkCount>2</forkCount>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.basaltmq</groupId>
      <artifactId>basaltmq-store-file</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.rocksdb</groupId>
      <artifactId>rocksdbjni</artifactId>
      <version>11.8.1</version>
    </dependency>
    <dependency>
      <groupId>io.basaltmq</groupId>
      <artifactId>basaltmq-store-file</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <!-- The stepped store also serves the tests of the modules that stand on this one. -->
  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
