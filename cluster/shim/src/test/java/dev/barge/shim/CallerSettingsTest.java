package dev.barge.shim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.store.Settings;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;

class CallerSettingsTest {
  @Test
  void sparksJarsAndTheKerberosFileAreCarriedOver() throws IOException {
    Properties system = new Properties();
    system.setProperty("spark.master", "yarn");
    system.setProperty("spark.repl.local.jars", "file:///a%20b/c.jar,local:/d.jar");
    system.setProperty("java.security.krb5.conf", "/site/krb5.conf");
    Map<String, String> environment = new HashMap<>();

    new CallerSettings(environment, system).export(List.of("-libjars", "e.jar", "cp"));

    assertThat(environment).containsEntry("KRB5_CONFIG", "/site/krb5.conf");
    assertThat(Settings.parse("", environment.get("BARGE_SETTINGS")))
        .containsEntry(Settings.LIBJARS, "/a b/c.jar,/d.jar,e.jar");
  }
}
