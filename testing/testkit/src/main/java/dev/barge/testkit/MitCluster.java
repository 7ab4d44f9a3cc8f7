package dev.barge.testkit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/**
 * HDFS and its key server, secured by MIT Kerberos. HDFS runs in this JVM, which can then run no
 * cluster without Kerberos.
 *
 * @param keytab that of {@link SecuredCluster#SERVICE}, the superuser
 */
public record MitCluster(MitRealm realm, KeyServer keyServer, HdfsCluster hdfs, Path keytab) {
  /** See {@link KeyServer} for {@code readers}. */
  public static MitCluster start(Path dir, Map<String, String> readers) throws IOException {
    MitRealm realm = new MitRealm(dir.resolve("realm"));
    Path keytab = realm.addPrincipals("hdfs", MitRealm.AES, "hdfs/localhost", "HTTP/localhost");
    // The servers take RC4, as those on Java 8 long did.
    realm.allowSessions("hdfs/localhost", MitRealm.AES_AND_RC4);
    realm.allowSessions("HTTP/localhost", MitRealm.AES_AND_RC4);
    Path krb5Conf =
        Files.writeString(
            dir.resolve("krb5.conf"),
            Files.readString(realm.oldKdc().krb5Conf())
                + "[libdefaults]\nallow_weak_crypto = true\n");
    System.setProperty("java.security.krb5.conf", krb5Conf.toString());
    KeyServer keyServer =
        new KeyServer(
            dir.resolve("kms"),
            readers,
            Map.of(
                "hadoop.kms.authentication.type", "kerberos",
                "hadoop.kms.authentication.kerberos.keytab", keytab.toString(),
                "hadoop.kms.authentication.kerberos.principal", "HTTP/localhost",
                "hadoop.kms.authentication.kerberos.name.rules", "DEFAULT"),
            "-Djava.security.krb5.conf=" + krb5Conf);
    Map<String, String> settings = Map.of("hadoop.security.key.provider.path", keyServer.uri());
    return new MitCluster(
        realm, keyServer, SecuredServers.startHdfs(dir, keytab.toString(), settings), keytab);
  }
}
