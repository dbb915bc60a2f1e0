<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.basaltmq</groupId>
    <artifactId>basaltmq-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>basaltmq-spring-tests</artifactId>
  <description>Runs a Spring Boot application against bin/ and the test kit. Never ships.</description>

  <properties>
    <compat.product>BASALT</compat.product>
  </properties>

  <profiles>
    <!-- Runs the same application against Apache RocketMQ's servers. -->
    <profile>
      <id>stock</id>
      <properties>
        <compat.product>STOCK</compat.product>
      </properties>
    </profile>

    <!-- The tests cannot even compile without Spring, which a quick build does not fetch. -->
    <profile>
      <id>without-clients</id>
      <activation>
        <property>
          <name>skipTests</name>
        </property>
      </activation>
      <properties>
        <maven.test.skip>true</maven.test.skip>
      </properties>
    </profile>

    <profile>
      <id>with-clients</id>
      <activation>
        <property>
          <name>!skipTests</name>
        </property>
      </activation>
      <!-- The application runs on Spring Boot's versions. An import cannot override our parent's. -->
      <dependencyManagement>
        <dependencies>
          <dependency>
            <groupId>org.springframework.boot</groupId>
            <artifactId>spring-boot-dependencies</artifactId>
            <version>3.5.16</version>
            <type>pom</type>
            <scope>import</scope>
          </dependency>
          <dependency>
            <groupId>com.fasterxml.jackson.core</groupId>
            <artifactId>jackson-databind</artifactId>
            <version>2.21.4</version>
          </dependency>
          <dependency>
            <groupId>ch.qos.logback</groupId>
            <artifactId>logback-classic</artifactId>
            <version>1.5.34</version>
          </dependency>
          <!-- What gRPC's own ranges resolve to. Unpinned, Maven asks every repository for them. -->
          <dependency>
            <groupId>io.grpc</groupId>
            <artifactId>grpc-api</artifactId>
            <version>1.53.0</version>
          </dependency>
          <dependency>
            <groupId>io.grpc</groupId>
            <artifactId>grpc-core</artifactId>
            <version>1.53.0</version>
          </dependency>
        </dependencies>
      </dependencyManagement>
      <dependencies>
        <dependency>
          <groupId>io.basaltmq</groupId>
          <artifactId>basaltmq-harness</artifactId>
          <version>${project.version}</version>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>io.basaltmq</groupId>
          <artifactId>basaltmq-testkit</artifactId>
          <version>${project.version}</version>
          <scope>test</scope>
        </dependency>
        <!-- Only so that bin/ is built first. None of its classes may be seen. -->
        <dependency>
          <groupId>io.basaltmq</groupId>
          <artifactId>basaltmq-cli</artifactId>
          <version>${project.version}</version>
          <type>pom</type>
          <scope>test</scope>
          <exclusions>
            <exclusion>
              <groupId>*</groupId>
              <artifactId>*</artifactId>
            </exclusion>
          </exclusions>
        </dependency>
        <dependency>
          <groupId>org.apache.rocketmq</groupId>
          <artifactId>rocketmq-spring-boot-starter</artifactId>
          <version>2.3.6</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-failsafe-plugin</artifactId>
            <configuration>
              <argLine>-Xmx512m ${argLine}</argLine>
              <systemPropertyVariables>
                <compat.product>${compat.product}</compat.product>
                <!-- The client keeps its logs under the user's home. -->
                <user.home>${project.build.directory}/client-home</user.home>
                <rocketmq.log.level>warn</rocketmq.log.level>
              </systemPropertyVariables>
            </configuration>
            <executions>
              <execution>
                <goals>
                  <goal>integration-test</goal>
                  <goal>verify</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
