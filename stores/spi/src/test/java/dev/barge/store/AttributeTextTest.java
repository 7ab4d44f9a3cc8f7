package dev.barge.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AttributeTextTest {
  @ParameterizedTest
  @ValueSource(strings = {"hive", "a b+c%20", "DOMAIN\\user", "x=y,z:w", "zoë😀"})
  void anyNameReturns(String name) {
    String text = AttributeText.ofName(name);
    assertThat(AttributeText.isSound(Attribute.OWNER, text)).isTrue();
    assertThat(AttributeText.name(text)).isEqualTo(name);

    String xattrs = AttributeText.ofXattrs(Map.of("user." + name, new byte[] {0, -1, -2, 62}));
    assertThat(AttributeText.isSound(Attribute.XATTR, xattrs)).isTrue();
    assertThat(AttributeText.xattrs(xattrs).get("user." + name)).containsExactly(0, -1, -2, 62);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "OWNER|%FF",
        "OWNER|%41",
        "OWNER|a%00",
        "GROUP|%2",
        "MODE|755",
        "MODE|0788",
        "TIMES|99999999999999999999",
        "TIMES|-",
        "ACL|user::rwx,group::r,other::---",
        "ACL|user::rwx,group::r--,other::---,",
        "ACL|user::rwx,group::r--,other::---,mask:bob:rwx",
        "XATTR|user.a",
        "XATTR|user.a=A",
        "XATTR|user.a=AA,user.a=AQ",
        "XATTR|user.=AA",
        "REPLICATION|0",
        "REPLICATION|32768",
        "BLOCKSIZE|281474976710656",
        "EC|?"
      })
  void textThatBargeNeverWritesIsNotSound(Attribute attribute, String text) {
    assertThat(AttributeText.isSound(attribute, text)).isFalse();
  }
}
