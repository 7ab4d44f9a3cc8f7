package dev.barge.store.oci;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.Base64;
import org.conscrypt.Conscrypt;
import org.junit.jupiter.api.Test;

class OciSigningTest {
  @Test
  void signsNativelyWhereTheLibraryLoads() throws Exception {
    assumeTrue(Conscrypt.isAvailable());
    String pem =
        "-----BEGIN PRIVATE KEY-----\n"
            + Base64.getMimeEncoder().encodeToString(Rsa.newKeyPair().getPrivate().getEncoded())
            + "\n-----END PRIVATE KEY-----";

    assertThat(Conscrypt.isConscrypt(Rsa.PROVIDER)).isTrue();
    assertThat(PemKey.parse(pem, null, "key").key().getClass().getPackageName())
        .isEqualTo("org.conscrypt");
  }
}
