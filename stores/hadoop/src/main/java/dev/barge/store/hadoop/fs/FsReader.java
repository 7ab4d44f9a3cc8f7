package dev.barge.store.hadoop.fs;

import dev.barge.store.Attributes;
import dev.barge.store.ByteRange;
import dev.barge.store.Checksum;
import dev.barge.store.Details;
import dev.barge.store.Download;
import dev.barge.store.Entry;
import dev.barge.store.RereadCheck;
import dev.barge.store.StoreException;
import dev.barge.store.hadoop.Call;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Reads a file system's files, and the checksums that it has of them. */
record FsReader(FsAdapter fs, String root, RereadCheck reread) {
  Details details(Entry file) throws StoreException {
    boolean checked = reading(file, () -> fs.isHdfs(file.path()));
    Attributes attributes =
        reading(file, () -> Attributes.of(new FsAttributes(fs, root).access(file)));
    return new Details(checked ? List.of() : crc(file), attributes);
  }

  List<Checksum> crc(Entry file) throws StoreException {
    return reading(
        file,
        () -> {
          Checksum crc = file.size() == 0 ? null : fs.crc(file.path());
          return crc == null ? List.of() : List.of(crc);
        });
  }

  Download read(Entry file, ByteRange range) throws StoreException {
    if (file.isOpen()) {
      throw stillOpen(file);
    }
    DirectPath direct = direct(file);
    if (direct != null) {
      return direct.read(file, range);
    }
    Details details = range.length() == file.size() ? details(file) : Details.of(file);
    Download first = download(file, range, details);
    return fs.isUnprotected(file, range)
        ? reread.checking(uri(file), first, range.length(), () -> download(file, range, details))
        : first;
  }

  @Nullable DirectPath direct(Entry file) throws StoreException {
    return reading(file, () -> Optional.ofNullable(fs.direct(file.path()))).orElse(null);
  }

  private Download download(Entry file, ByteRange range, Details details) throws StoreException {
    InputStream in = reading(file, () -> fs.open(file, range));
    return Download.of(
        details,
        (buffer, offset, length) -> reading(file, () -> in.read(buffer, offset, length)),
        () -> IOUtils.closeStream(in));
  }

  /** Reports any failure as that of a file that was listed. */
  <T> T reading(Entry file, Call<T> call) throws StoreException {
    try {
      return call.run();
    } catch (IOException | RuntimeException | LinkageError e) {
      throw FsErrors.explain(uri(file), e).vanishedIfMissing(uri(file));
    }
  }

  StoreException stillOpen(Entry file) {
    return StoreException.changed(
        uri(file), "is still open for writing. Run again once its writer has closed it.");
  }

  private String uri(Entry file) {
    return root + file.path();
  }
}
