<?xml version="1.0" encoding="UTF-8"?>
<!-- The jars of Nimbus, the supervisors, the workers and ZooKeeper. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>doppel</groupId>
  <artifactId>storm-daemons</artifactId>
  <version>0</version>
  <dependencies>
    <dependency>
      <groupId>org.apache.storm</groupId>
      <artifactId>storm-server</artifactId>
      <version>2.8.2</version>
    </dependency>
  </dependencies>
</project>
