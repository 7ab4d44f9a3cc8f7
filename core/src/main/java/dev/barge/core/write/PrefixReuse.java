package dev.barge.core.write;

import dev.barge.core.read.Checksums;
import dev.barge.store.Algorithm;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What {@code --append} asks of a file that is sent in parts.
 *
 * @param prefix what the server may take parts from
 * @param secondSum what to sum parts by beside their CRC32C, if the source does not decide that
 * @param summed is given the checksums of the whole file
 */
public record PrefixReuse(
    @Nullable Prefix prefix, Algorithm secondSum, Consumer<Checksums> summed) {
  public static final PrefixReuse NONE = new PrefixReuse(null, Algorithm.CRC32C, whole -> {});
}
