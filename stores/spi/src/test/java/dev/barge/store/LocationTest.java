package dev.barge.store;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LocationTest {
  @ParameterizedTest
  @CsvSource({
    "data/12:30.log,            '',   '',         data/12:30.log",
    "s3://b/a%20b+c#d?e,        s3,   b,          a%20b+c#d?e",
    "S3A://b//etc/x,            s3a,  b,          /etc/x",
    "s3://b/user:x@host,        s3,   b,          user:x@host",
    "hdfs://nn:8020/mail/a@b,   hdfs, nn:8020,    mail/a@b",
    "hdfs://[::1]:8020/a@b,     hdfs, [::1]:8020, a@b",
    "hdfs:///data,              hdfs, '',         data",
    "file:/data,                file, '',         data"
  })
  void takesPathsAsTyped(String text, String scheme, String authority, String path) {
    assertThat(Location.parse(text, new Secrets()))
        .isEqualTo(new Location(scheme, authority, path, null));
  }

  @ParameterizedTest
  @CsvSource({
    "id,                   se/cr+et0,     se/cr+et0",
    "id,                   se%2Fcr+et%2B, se/cr+et+",
    "id,                   100%secret,    100%secret",
    "AKIAIOSFODNN7EXAMPLE, 123/abcdef,    123/abcdef"
  })
  void takesALoginOutAndHidesIt(String id, String typed, String secret) {
    Secrets secrets = new Secrets();
    Location location = Location.parse("s3n://" + id + ":" + typed + "@bucket/a@b", secrets);
    assertThat(location.login()).isEqualTo(new Location.Login(id, secret));
    assertThat(location).hasToString("s3n://bucket/a@b");
    assertThat(secrets.hideIn(typed + " " + secret)).isEqualTo("*** ***");
  }
}
