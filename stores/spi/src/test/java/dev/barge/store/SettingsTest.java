package dev.barge.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SettingsTest {
  private static final List<String> KEYS =
      List.of("fs.s3a.bucket.b.key", "fs.s3.old", "fs.s3a.key");

  private static Settings.Value find(Map<String, String> side, Map<String, String> shared)
      throws StoreException {
    return new Settings(side, shared, Map.of(), new Secrets()).find(KEYS);
  }

  @Test
  void aSideBeatsABucketWhichBeatsTheGeneralKey() throws StoreException {
    Map<String, String> shared = Map.of("fs.s3a.key", "general", "fs.s3a.bucket.b.key", "bucket");
    assertThat(find(Map.of(), shared).text()).isEqualTo("bucket");
    assertThat(find(Map.of("fs.s3a.key", "side"), shared).text()).isEqualTo("side");
    assertThat(find(Map.of("fs.s3a.key", ""), shared)).isNull();
  }
}
