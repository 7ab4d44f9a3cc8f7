package dev.barge.store.hadoop.fs;

import static dev.barge.store.hadoop.fs.VolumeErrors.during;

import dev.barge.store.Names;
import dev.barge.store.NewFile;
import dev.barge.store.Part;
import dev.barge.store.StoreException;
import dev.barge.store.Upload;
import dev.barge.store.hadoop.AppendUpload;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Begins and takes up files in parts, joined in the best way that their directory allows. */
record VolumeUploads(Volume volume, WorkFiles workFiles, Versions versions, Joining joining) {
  Upload begin(NewFile file) throws StoreException {
    return during(
        workFiles.uri(file),
        () -> {
          long partBytes = workFiles.partBytes(file);
          return switch (joining.wayFor(file)) {
            case CONCAT -> new ConcatUpload(volume, workFiles, file, partBytes, Map.of());
            case APPEND -> appending(file, file.newWorkFile(), partBytes);
            case NONE -> new ConcatUpload(volume, workFiles, file, file.size(), Map.of());
          };
        });
  }

  @Nullable Upload resume(NewFile file, String token, Map<Integer, Part> parts)
      throws StoreException {
    if (isWorkFileBeside(file, token)) {
      Part first = parts.get(0);
      return appending(
          file,
          token,
          first == null
              ? during(workFiles.uri(file), () -> workFiles.partBytes(file))
              : first.length());
    }
    return token.matches("[1-9]\\d{0,17}")
            && parts.values().stream().allMatch(part -> isWorkFileBeside(file, part.token()))
        ? new ConcatUpload(volume, workFiles, file, Long.parseLong(token), parts)
        : null;
  }

  private Upload appending(NewFile file, String work, long partBytes) {
    return new AppendUpload(
        new VolumeAppender(volume, workFiles, versions, file), file, work, partBytes);
  }

  private static boolean isWorkFileBeside(NewFile file, String path) {
    return Names.isWorkFile(Names.last(path))
        && Names.parent(path).equals(Names.parent(file.path()));
  }
}
