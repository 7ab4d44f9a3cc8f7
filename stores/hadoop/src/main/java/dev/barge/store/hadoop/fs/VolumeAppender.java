package dev.barge.store.hadoop.fs;

import dev.barge.store.ByteRange;
import dev.barge.store.Checksum;
import dev.barge.store.Entry;
import dev.barge.store.NewFile;
import dev.barge.store.Payload;
import dev.barge.store.Receipt;
import dev.barge.store.StoreException;
import dev.barge.store.Verification;
import dev.barge.store.hadoop.Appender;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Appends in a volume, where only reading back shows what arrived, and where. */
record VolumeAppender(Volume volume, WorkFiles workFiles, Versions versions, NewFile file)
    implements Appender {
  @Override
  public String uri() {
    return workFiles.uri(file);
  }

  @Override
  public StoreException explain(Throwable failure) {
    return VolumeErrors.explain(uri(), failure);
  }

  @Override
  public @Nullable Entry status(String work) throws IOException {
    Entry entry = volume.status(work);
    return entry == null ? null : versions.of(entry);
  }

  @Override
  public boolean isOpen(String work) throws IOException {
    return volume.isOpen(work);
  }

  @Override
  public void recover(String work) throws IOException {
    volume.recover(work);
  }

  @Override
  public Verification create(String work, Payload content) throws IOException {
    return workFiles.write(file, work, content).how();
  }

  @Override
  public void append(String work, ByteRange range, Bytes content) throws IOException {
    volume.append(work, file.durable(), range.length(), content);
  }

  @Override
  public boolean checksAppends() {
    return false;
  }

  @Override
  public void truncate(String work, long length) throws IOException {
    volume.truncate(work, length);
  }

  @Override
  public boolean readsBack(Entry work, ByteRange range, Checksum crc32c) throws IOException {
    return workFiles.readsBack(work, range, crc32c);
  }

  @Override
  public boolean rename(String from, String to) throws IOException {
    return volume.rename(from, to);
  }

  @Override
  public void delete(String work) throws StoreException {
    workFiles.delete(work);
  }

  @Override
  public Receipt publish(String work) throws IOException {
    Entry whole = workFiles.requireLength(file, work, file.size());
    return workFiles.publish(file, new WorkFiles.Checked(whole, Verification.READ_BACK));
  }

  @Override
  public Receipt publishedEarlier(Checksum crc32c) throws IOException {
    return workFiles.publishedEarlier(file, crc32c);
  }
}
