<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.basaltmq</groupId>
    <artifactId>basaltmq-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>basaltmq-store-file</artifactId>
  <description>The commit log: segments, the writer, flushing, recovery, retention and the view interfaces.</description>

  <properties>
    <!-- Its tests are long, and share nothing. -->
    <forkCount>2</forkCount>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.basaltmq</groupId>
      <artifactId>basaltmq-common</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.lmax</groupId>
      <artifactId>disruptor</artifactId>
      <version>4.0.0</version>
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
