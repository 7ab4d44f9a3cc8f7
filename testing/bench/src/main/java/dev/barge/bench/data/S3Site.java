package dev.barge.bench.data;

import dev.barge.testkit.MinioServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Object;

/** The benchmark's bucket in MinIO. */
public final class S3Site implements Site {
  public static final String BUCKET = "bench";

  private final MinioServer minio;
  private final S3Client client;

  public S3Site(MinioServer minio, S3Client client) {
    this.minio = minio;
    this.client = client;
  }

  @Override
  public URI uri(String path) {
    return URI.create("s3://" + BUCKET + "/" + path);
  }

  @Override
  public void write(String directory, DataFile file) {
    client.putObject(
        request -> request.bucket(BUCKET).key(directory + "/" + file.name()),
        RequestBody.fromContentProvider(file::open, file.size(), "application/octet-stream"));
  }

  @Override
  public Map<String, Listed> list(String directory) {
    String prefix = directory + "/";
    Map<String, Listed> files = new HashMap<>();
    for (S3Object object :
        client
            .listObjectsV2Paginator(request -> request.bucket(BUCKET).prefix(prefix))
            .contents()) {
      boolean directoryMarker = object.key().endsWith("/") && object.size() == 0;
      if (!directoryMarker) {
        files.put(
            object.key().substring(prefix.length()),
            new Listed(object.size(), object.lastModified().toEpochMilli()));
      }
    }
    return files;
  }

  @Override
  public InputStream open(String path) {
    return client.getObject(request -> request.bucket(BUCKET).key(path));
  }

  /**
   * Deletes MinIO's own files. Through the API they would only move to its trash, which it empties
   * minutes later, during some other run.
   */
  @Override
  public void remove(String directory) throws IOException {
    Path data = minio.dataDirectory();
    LocalTrees.delete(data.resolve(BUCKET).resolve(directory));
    LocalTrees.empty(data.resolve(".minio.sys/tmp/.trash"));
  }
}
