<?xml version="1.0" encoding="UTF-8"?>
<!-- Names the jars of Nextflow, which is run from them. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>org.partita</groupId>
  <artifactId>nextflow-client</artifactId>
  <version>0</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency>
      <groupId>io.nextflow</groupId>
      <artifactId>nextflow</artifactId>
      <version>24.10.5</version>
    </dependency>
    <!-- Maven Central lacks the release that Nextflow asks for. -->
    <dependency>
      <groupId>io.nextflow</groupId>
      <artifactId>nf-httpfs</artifactId>
      <version>25.04.4</version>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>
</project>
