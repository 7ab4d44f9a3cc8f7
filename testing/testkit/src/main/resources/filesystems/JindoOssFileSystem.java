package com.aliyun.jindodata.oss;

import example.shelf.ShelfFileSystem;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import org.apache.hadoop.conf.Configuration;

/**
 * Stands in for Alibaba's class of this name, and uses no network. A bucket is the directory
 * BUCKET.ENDPOINT, and takes only the keys in the file BUCKET.ENDPOINT.keys.
 */
public class JindoOssFileSystem extends ShelfFileSystem {
  @Override
  public String getScheme() {
    return "oss";
  }

  @Override
  public void initialize(URI name, Configuration configuration) throws IOException {
    super.initialize(name, configuration);
    String bucket = "fs.oss.bucket." + name.getHost().split("\\.")[0] + ".";
    StringBuilder given = new StringBuilder();
    for (String key : new String[] {"accessKeyId", "accessKeySecret", "securityToken"}) {
      given.append(configuration.get(bucket + key, configuration.get("fs.oss." + key, ""))).append(' ');
    }
    String keys = Files.readString(shelf.resolve(name.getAuthority() + ".keys"));
    if (!keys.equals(given.toString().strip())) {
      // The worst that a library can do with a secret.
      throw new IOException("Error code: SignatureDoesNotMatch, signed with " + given);
    }
  }
}
