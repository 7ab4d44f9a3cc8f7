<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.barge</groupId>
    <artifactId>barge-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>barge-dist</artifactId>
  <description>Makes the archives, with their man page, completion and notices.</description>

  <properties>
    <!-- The JDK from which the archive's own Java is cut. -->
    <runtime.home>${java.home}</runtime.home>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.barge</groupId>
      <artifactId>barge-cli</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.barge</groupId>
      <artifactId>barge-engines</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-compress</artifactId>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <!-- -Dquick leaves them out, unless -Parchives is given too. -->
      <id>archives</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <version>3.6.4</version>
            <executions>
              <execution>
                <phase>package</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>${runtime.home}/bin/java</executable>
                  <arguments>
                    <argument>-XX:TieredStopAtLevel=1</argument>
                    <argument>-cp</argument>
                    <classpath/>
                    <argument>dev.barge.dist.Distribution</argument>
                    <argument>${project.basedir}/../..</argument>
                    <argument>${project.version}</argument>
                    <argument>${project.build.directory}</argument>
                  </arguments>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
