package dev.barge.core.state;

import dev.barge.store.Checksum;
import dev.barge.store.Part;
import dev.barge.store.Verification;
import java.io.Serializable;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A journal's unfinished uploads, by target path. Each change is committed at once. */
public final class UploadTable {
  private final Database database;

  /**
   * An upload that was begun.
   *
   * @param source the state of the source that its parts were read from
   */
  public record Unfinished(String path, long size, String source, String token) {}

  /**
   * A part that is durable in the target.
   *
   * @param checksum by the algorithm of the source's own checksum, or the CRC32C again
   */
  public record Written(Part part, Checksum checksum) implements Serializable {}

  UploadTable(Database database) {
    this.database = database;
  }

  public boolean remembers() {
    return database.remembers();
  }

  public @Nullable Unfinished at(String path) {
    return database.first("SELECT * FROM uploads WHERE path = ?", UploadTable::unfinished, path);
  }

  public List<Unfinished> all() {
    return database.query("SELECT * FROM uploads", UploadTable::unfinished);
  }

  private static Unfinished unfinished(ResultSet row) throws SQLException {
    return new Unfinished(
        Sqlite.nonEmpty(row, 1), row.getLong(2), Sqlite.nonEmpty(row, 3), Sqlite.nonEmpty(row, 4));
  }

  /** The recorded parts, by index. */
  public Map<Integer, Written> parts(String path) {
    Map<Integer, Written> parts = new HashMap<>();
    database.query(
        "SELECT number, length, crc32c, checksum, token, verification FROM parts WHERE path = ?",
        row -> addPart(row, parts),
        path);
    return parts;
  }

  private static boolean addPart(ResultSet row, Map<Integer, Written> parts) throws SQLException {
    Checksum crc32c = Checksum.parse(Sqlite.text(row, 3));
    Checksum checksum = Checksum.parse(Sqlite.text(row, 4));
    for (Verification verification : Verification.values()) {
      if (crc32c != null && checksum != null && verification.label().equals(Sqlite.text(row, 6))) {
        parts.put(
            row.getInt(1),
            new Written(
                new Part(row.getLong(2), crc32c, Sqlite.nonEmpty(row, 5), verification), checksum));
        return true;
      }
    }
    return false;
  }

  public void begun(Unfinished upload) {
    database.update("DELETE FROM parts WHERE path = ?", upload.path());
    database.update(
        "REPLACE INTO uploads VALUES (?, ?, ?, ?)",
        upload.path(),
        upload.size(),
        upload.source(),
        upload.token());
    database.commit();
  }

  public void wrote(String path, int index, Written written) {
    Part part = written.part();
    database.update(
        "REPLACE INTO parts VALUES (?, ?, ?, ?, ?, ?, ?)",
        path,
        index,
        part.length(),
        part.crc32c().text(),
        written.checksum().text(),
        part.token(),
        part.verification().label());
    database.commit();
  }

  /** The upload was published or removed. */
  public void ended(String path) {
    database.update("DELETE FROM parts WHERE path = ?", path);
    database.update("DELETE FROM uploads WHERE path = ?", path);
    database.commit();
  }
}
