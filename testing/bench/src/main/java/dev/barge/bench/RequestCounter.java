package dev.barge.bench;

import dev.barge.testkit.MinioServer;
import java.io.IOException;

/** Counts the S3 requests that MinIO has answered, whatever their status. */
final class RequestCounter implements Meter.Requests {
  static final String GROUP = "api/requests";
  static final String ANSWERED = "minio_api_requests_total";
  private static final String IN_FLIGHT = "minio_api_requests_inflight_total";
  private static final int POLLS = 300;

  private final MinioServer minio;

  RequestCounter(MinioServer minio) {
    this.minio = minio;
  }

  /** The total so far. MinIO counts a request after replying, so this waits for it to settle. */
  @Override
  public long total() throws IOException, InterruptedException {
    long previous = -1;
    for (int poll = 0; poll < POLLS; poll++) {
      String metrics = minio.metrics(GROUP);
      long total = sum(metrics, ANSWERED);
      if (total == previous && sum(metrics, IN_FLIGHT) == 0) {
        return total;
      }
      previous = total;
      Thread.sleep(100);
    }
    throw new IOException("MinIO is still serving requests, so they cannot be counted");
  }

  private static long sum(String metrics, String name) {
    return metrics
        .lines()
        .filter(line -> line.startsWith(name + "{"))
        // Large counts come in scientific notation.
        .mapToLong(line -> Math.round(Double.parseDouble(line.substring(line.lastIndexOf(' ')))))
        .sum();
  }
}
