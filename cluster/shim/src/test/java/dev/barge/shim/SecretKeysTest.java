package dev.barge.shim;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretKeysTest {
  private static final SecretKeys BY_NAME = new SecretKeys(List.of(), Map.of());

  private static void assertSecret(SecretKeys keys, String key, boolean secret) {
    for (String name : List.of(key, "spark.hadoop." + key)) {
      assertThat(keys.contains(name)).as(name).isEqualTo(secret);
      assertThat(Pattern.compile(keys.patternWith("")).matcher(name).find())
          .as(name)
          .isEqualTo(secret);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "fs.s3a.secret.key",
        "fs.s3a.bucket.b.session.token",
        "fs.s3a.server-side-encryption.key",
        "fs.s3n.awsAccessKeyId",
        "fs.azure.account.key.acct.dfs.core.windows.net",
        "fs.azure.account.oauth2.refresh.token.filestore.dfs.core.windows.net",
        "fs.azure.encryption.encoded.client-provided-key",
        "fs.azure.encryption.encoded.client-provided-key.acct.dfs.core.windows.net",
        "fs.azure.sas.container.acct.blob.core.windows.net",
        "fs.swift.service.x.apikey",
        "fs.adl.oauth2.credential",
        "fs.adl.account.a.oauth2.credential",
        "fs.oss.securityToken",
        "fs.oci.client.auth.passphrase.bucket.namespace",
        "fs.oci.client.auth.pemfilecontent",
        "google.cloud.auth.service.account.private.key",
        "dfs.adls.oauth2.refresh.token",
        "ssl.client.keystore.keypassword",
        "hadoop.security.group.mapping.ldap.bind.password",
        "hadoop.tokens"
      })
  void aSecretIsKnownByItsName(String key) {
    assertSecret(BY_NAME, key, true);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "fs.defaultFS",
        "fs.s3a.aws.credentials.provider",
        "fs.s3a.security.credential.provider.path",
        "fs.s3a.bucket.monkey.endpoint",
        "fs.gs.auth.service.account.json.keyfile",
        "fs.azure.account.oauth2.refresh.token.endpoint",
        "fs.viewfs.mounttable.x.link./secret",
        "dfs.block.access.token.enable",
        "hadoop.security.key.provider.path"
      })
  void whatAFrameworkNeedsIsKept(String key) {
    assertSecret(BY_NAME, key, false);
  }

  @Test
  void sparkKeepsItsOwnSecret() {
    assertThat(BY_NAME.contains("spark.authenticate.secret")).isFalse();
  }

  @Test
  void whatASecretIsMadeOfIsOneToo() {
    SecretKeys keys =
        new SecretKeys(
            Map.of(
                    "fs.s3a.secret.key", "${my.pw}",
                    "my.pw", "${first}${second}${my.pw}",
                    "fs.s3a.endpoint", "${my.host}",
                    "fs.gs.proxy.address", "http://user:word@proxy",
                    "fs.defaultFS", "hdfs://nn:8020/a@b")
                .entrySet(),
            Map.of("spark.hadoop.second", "${third}"));

    for (String key : List.of("my.pw", "first", "second", "third", "fs.gs.proxy.address")) {
      assertSecret(keys, key, true);
    }
    assertSecret(keys, "my.host", false);
    assertSecret(keys, "fs.defaultFS", false);
  }

  @Test
  void theUsersPatternAddsToBargesAndKeepsItsOwnFlags() {
    assertThat(List.of("mine", "MINE", "fs.x.apikey"))
        .filteredOn(Pattern.compile(BY_NAME.patternWith("mine")).asPredicate())
        .containsExactly("mine", "fs.x.apikey");
  }
}
