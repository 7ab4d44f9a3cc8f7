package dev.barge.bench.data;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class DatasetTest {
  @Test
  void filesFollowFromTheSeed() {
    List<DataFile> files = Dataset.MIXED.files(7);

    assertThat(files).isEqualTo(Dataset.MIXED.files(7)).isNotEqualTo(Dataset.MIXED.files(8));
    assertThat(files.stream().map(DataFile::name)).hasSize(1000).doesNotHaveDuplicates();
    assertThat(files.stream().mapToLong(DataFile::size).sum()).isEqualTo(690L << 20);
  }

  @Test
  void contentMatchesOnlyItselfHoweverItIsRead() throws IOException {
    DataFile file = new DataFile("file", 128 << 10, 1);
    byte[] bytes = new byte[128 << 10];
    try (InputStream in = file.open()) {
      for (int i = 0; i < bytes.length; i++) {
        bytes[i] = (byte) in.read();
      }
    }

    assertThat(file.matches(new ByteArrayInputStream(bytes))).isTrue();
    assertThat(file.matches(new ByteArrayInputStream(bytes, 0, bytes.length - 1))).isFalse();
    assertThat(file.matches(new ByteArrayInputStream(Arrays.copyOf(bytes, bytes.length + 1))))
        .isFalse();
    bytes[bytes.length - 1] ^= 1;
    assertThat(file.matches(new ByteArrayInputStream(bytes))).isFalse();
  }
}
