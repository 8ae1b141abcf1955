<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.partita</groupId>
    <artifactId>partita</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>partita-client</artifactId>
  <description>The Java library, and the REST client that it shares with the commands.</description>

  <dependencies>
    <dependency>
      <groupId>org.partita</groupId>
      <artifactId>partita-core</artifactId>
    </dependency>
  </dependencies>
</project>
