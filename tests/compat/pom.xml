<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.basaltmq</groupId>
    <artifactId>basaltmq-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>basaltmq-compat-tests</artifactId>
  <description>Black-box tests of bin/ with RocketMQ's own clients. Never ships.</description>

  <properties>
    <compat.product>BASALT</compat.product>
    <compat.fileEngines>false</compat.fileEngines>
    <compat.home>${project.build.directory}/client-home</compat.home>
    <old-client.version>4.9.8</old-client.version>
    <old-client.test>io/basaltmq/compat/client/*IT</old-client.test>
    <old-client.skip>${skipITs}</old-client.skip>
    <excludedGroups>slow,soak</excludedGroups>
  </properties>

  <!-- The client runs on the versions that it was released with, not on ours. -->
  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>com.google.guava</groupId>
        <artifactId>guava</artifactId>
        <version>32.0.1-jre</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <profiles>
    <!-- Runs the same tests against Apache RocketMQ's servers. -->
    <profile>
      <id>stock</id>
      <properties>
        <compat.product>STOCK</compat.product>
      </properties>
    </profile>

    <!-- Runs the same tests with our brokers' queues, timers and transactions in files. -->
    <profile>
      <id>file-engines</id>
      <properties>
        <compat.fileEngines>true</compat.fileEngines>
      </properties>
    </profile>

    <!-- The tests cannot even compile without the client, which a quick build does not fetch. -->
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

    <!-- -Dit.test picks tests for the current client. For the old one, use -Dold-client.test. -->
    <profile>
      <id>chosen-tests</id>
      <activation>
        <property>
          <name>it.test</name>
        </property>
      </activation>
      <properties>
        <old-client.skip>true</old-client.skip>
        <excludedGroups/>
      </properties>
    </profile>

    <!-- The parent's profile of this name leaves out all other tests. -->
    <profile>
      <id>slow</id>
      <properties>
        <old-client.skip>true</old-client.skip>
        <excludedGroups/>
      </properties>
    </profile>

    <profile>
      <id>with-clients</id>
      <activation>
        <property>
          <name>!skipTests</name>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>io.basaltmq</groupId>
          <artifactId>basaltmq-harness</artifactId>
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
        <!-- Only so that the jars of RocketMQ 4.9 and of the proxy are copied first, in a run that can need them. -->
        <dependency>
          <groupId>io.basaltmq</groupId>
          <artifactId>basaltmq-harness-stock-4</artifactId>
          <version>${project.version}</version>
          <type>pom</type>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>io.basaltmq</groupId>
          <artifactId>basaltmq-harness-stock-proxy</artifactId>
          <version>${project.version}</version>
          <type>pom</type>
          <scope>test</scope>
        </dependency>
        <!-- The gRPC SDK. Its jar holds all that it needs, under other names. -->
        <dependency>
          <groupId>org.apache.rocketmq</groupId>
          <artifactId>rocketmq-client-java</artifactId>
          <version>5.2.2</version>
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
          <artifactId>rocketmq-tools</artifactId>
          <version>${rocketmq.version}</version>
          <scope>test</scope>
        </dependency>
        <!-- For a receiver of our metrics. The client brings gRPC. -->
        <dependency>
          <groupId>io.opentelemetry.proto</groupId>
          <artifactId>opentelemetry-proto</artifactId>
          <version>1.3.2-alpha</version>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>io.grpc</groupId>
          <artifactId>grpc-protobuf</artifactId>
          <version>1.53.0</version>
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
                <compat.fileEngines>${compat.fileEngines}</compat.fileEngines>
                <!-- The clients keep logs and offsets under the user's home. -->
                <user.home>${compat.home}</user.home>
                <rocketmq.log.level>warn</rocketmq.log.level>
                <rocketmq.client.logLevel>WARN</rocketmq.client.logLevel>
                <!-- Within a test, only the broker's notice can then start a rebalance. -->
                <rocketmq.client.rebalance.waitInterval>600000</rocketmq.client.rebalance.waitInterval>
                <rocketmq.client.rebalance.minInterval>100</rocketmq.client.rebalance.minInterval>
              </systemPropertyVariables>
            </configuration>
            <executions>
              <execution>
                <id>current-client</id>
                <goals>
                  <goal>integration-test</goal>
                </goals>
                <configuration>
                  <systemPropertyVariables>
                    <compat.client>${rocketmq.version}</compat.client>
                  </systemPropertyVariables>
                </configuration>
              </execution>
              <!-- The same class files, with the old client in the place of the current one. -->
              <execution>
                <id>old-client</id>
                <goals>
                  <goal>integration-test</goal>
                </goals>
                <configuration>
                  <skipITs>${old-client.skip}</skipITs>
                  <test>${old-client.test}</test>
                  <reportNameSuffix>${old-client.version}</reportNameSuffix>
                  <classpathDependencyExcludes>
                    <exclude>org.apache.rocketmq:*</exclude>
                    <exclude>com.alibaba:*</exclude>
                    <exclude>io.netty:*</exclude>
                  </classpathDependencyExcludes>
                  <additionalClasspathDependencies>
                    <dependency>
                      <groupId>org.apache.rocketmq</groupId>
                      <artifactId>rocketmq-client</artifactId>
                      <version>${old-client.version}</version>
                      <!-- Newer ones are on the class path already. -->
                      <exclusions>
                        <exclusion>
                          <groupId>org.apache.commons</groupId>
                          <artifactId>commons-lang3</artifactId>
                        </exclusion>
                        <exclusion>
                          <groupId>commons-validator</groupId>
                          <artifactId>commons-validator</artifactId>
                        </exclusion>
                      </exclusions>
                    </dependency>
                    <dependency>
                      <groupId>org.apache.rocketmq</groupId>
                      <artifactId>rocketmq-acl</artifactId>
                      <version>${old-client.version}</version>
                      <exclusions>
                        <exclusion>
                          <groupId>*</groupId>
                          <artifactId>*</artifactId>
                        </exclusion>
                      </exclusions>
                    </dependency>
                  </additionalClasspathDependencies>
                  <systemPropertyVariables>
                    <compat.client>${old-client.version}</compat.client>
                  </systemPropertyVariables>
                </configuration>
              </execution>
              <execution>
                <id>verdict</id>
                <goals>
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
