package dev.barge.acceptance.preserve;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.barge.acceptance.support.OpenBucket;
import dev.barge.acceptance.support.OpenBucket.Cloud;
import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.testkit.site.AliasSite;
import dev.barge.testkit.site.FakeSite;
import dev.barge.testkit.site.ServerSite;
import dev.barge.testkit.site.Servers;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A value at or past the edge of what a store holds comes back from it exactly, or fails by name,
 * and a second run changes nothing. The values start as Barge's records in a bucket, which can
 * spell any.
 */
@Tag("slow")
class AttributeEdgesTest extends SiteFixture {
  private static final String META = "x-amz-meta-";

  private static final String TAGGING = "x-amz-tagging";

  private final SoftAssertions softly = new SoftAssertions();
  private String mounts = "";
  private String preserve = "";
  private OpenBucket cloud;

  @AfterEach
  void closeCloud() {
    if (cloud != null) {
      cloud.close();
    }
  }

  /** A value, and the word by which its failure must name it. */
  private record Edge(String word, Map<String, String> headers) {}

  private static Edge recorded(String attribute, String record, Object value) {
    return new Edge(attribute, Map.of(META + record, value.toString()));
  }

  private static Map<String, Edge> times() {
    Map<String, Edge> edges = new TreeMap<>();
    for (long millis : List.of(-1001L, -1000L, -1L, 0L, 1L, Long.MAX_VALUE)) {
      edges.put("ms" + millis, recorded("time", "bargemtime", millis));
    }
    for (String year : List.of("1601", "1902", "2039", "2263", "2447", "9999", "+10000")) {
      long millis = Instant.parse(year + "-06-01T00:00:00.123Z").toEpochMilli();
      edges.put("year" + year, recorded("time", "bargemtime", millis));
    }
    return edges;
  }

  private static Map<String, Edge> preserved() {
    Map<String, Edge> edges = times();
    for (String holder : List.of("owner", "group")) {
      for (String name :
          List.of(
              "zo%C3%AB%20o%27n%2B%26%3A%2C",
              "DOM%5Cu", "54321", "4294967294", "4294967295", "n".repeat(300))) {
        edges.put(holder + edges.size(), recorded(holder, "barge" + holder, name));
      }
    }
    for (String mode : List.of("0000", "1777", "2755", "4755", "7777")) {
      edges.put(
          "mode" + mode,
          new Edge(
              "(mode|owner|group)",
              Map.of(
                  META + "bargeperm",
                  mode,
                  META + "bargeowner",
                  "root",
                  META + "bargegroup",
                  "root")));
    }
    for (int users : List.of(28, 29)) {
      String named =
          IntStream.range(10, 10 + users)
              .mapToObj(i -> "user:u" + i + ":r--,")
              .collect(Collectors.joining());
      edges.put(
          "acl" + users,
          recorded("acl", "bargeacl", "user::rwx," + named + "group::---,mask::r--,other::---"));
    }
    edges.put(
        "aclName",
        recorded(
            "acl", "bargeacl", "user::rwx,user:a%2Cb%3A%20c:r--,group::---,mask::r--,other::---"));
    String many =
        IntStream.range(10, 43).mapToObj(i -> "user.a" + i + "=").collect(Collectors.joining(","));
    for (String xattrs :
        List.of(
            "user.empty=",
            "user.binary=AP8KDQA",
            "user.a%3Db%2C%20%26%C3%A9=MQ",
            "user." + "n".repeat(300) + "=MQ",
            "trusted.a=MQ",
            "security.a=MQ",
            "raw.a=MQ",
            "user.large=" + "A".repeat(1600),
            many)) {
      edges.put("xattr" + edges.size(), recorded("xattr", "bargexattr", xattrs));
    }
    return edges;
  }

  private static Map<String, Edge> layouts() {
    Map<String, Edge> edges = new TreeMap<>();
    for (int replicas : List.of(1, 512, 513, 32767)) {
      edges.put("replication" + replicas, recorded("replication", "bargereplication", replicas));
    }
    for (long bytes : List.of(1L, 512L, 1000L, 1L << 31)) {
      edges.put("blocksize" + bytes, recorded("blocksize", "bargeblocksize", bytes));
    }
    return edges;
  }

  /** Up to Amazon's limits, which are past those of other stores in one way or another. */
  private static Map<String, Edge> properties() {
    Map<String, Edge> edges = new TreeMap<>();
    edges.put("full", new Edge("metadata", Map.of(META + "a", "v".repeat(2047))));
    edges.put(
        "fullAndExpiring",
        new Edge("metadata", Map.of(META + "a", "v".repeat(2047), "expires", "0")));
    edges.put("emptyValue", new Edge("metadata", Map.of(META + "a", "")));
    edges.put("longName", new Edge("metadata", Map.of(META + "n".repeat(80), "v")));
    edges.put("oddName", new Edge("metadata", Map.of(META + "1a_b.c-d", "v")));
    Map<String, String> many = new HashMap<>();
    IntStream.range(0, 120).forEach(i -> many.put(META + "a" + i, "v"));
    edges.put("manyFields", new Edge("metadata", many));
    edges.put(
        "longHeader", new Edge("header|metadata", Map.of("content-disposition", "v".repeat(2000))));
    String ten =
        IntStream.range(0, 10)
            .mapToObj(i -> i + "k".repeat(127) + "=" + "v".repeat(256))
            .collect(Collectors.joining("&"));
    edges.put("fullTags", new Edge("tag", Map.of(TAGGING, ten)));
    edges.put("oddTag", new Edge("tag", Map.of(TAGGING, "a%40b%20c=%C3%A9%2B%3D&empty=")));
    return edges;
  }

  static Stream<String> buckets() {
    return Stream.concat(
        Stream.of("seaweed", "ceph"), Arrays.stream(Cloud.values()).map(Cloud::name));
  }

  static Stream<String> targets() {
    return Stream.concat(Stream.of("LOCAL", "HDFS", "webhdfs", "viewfs"), buckets());
  }

  private String target(String kind) throws IOException {
    String path = "/edges-" + UUID.randomUUID();
    return switch (kind) {
      case "LOCAL", "HDFS" -> site(Site.Type.valueOf(kind)).uri("t");
      case "seaweed" -> adopt(new ServerSite(Servers.seaweed(), path.substring(1))).uri("t");
      case "ceph" -> adopt(new ServerSite(Servers.ceph(), path.substring(1))).uri("t");
      case "webhdfs" -> "webhdfs://127.0.0.1:" + AliasSite.webPort() + path;
      case "viewfs" -> {
        mounts = "-Dfs.viewfs.mounttable.t.linkFallback=" + Servers.hdfs().uri() + "/";
        yield "viewfs://t" + path;
      }
      default -> {
        cloud = new OpenBucket(Cloud.valueOf(kind), scratch);
        yield adopt(cloud.site).uri("t");
      }
    };
  }

  @ParameterizedTest
  @ValueSource(strings = {"LOCAL", "HDFS", "webhdfs", "viewfs", "MINIO"})
  void timesWithNoOption(String kind) throws IOException {
    Set<String> failed = assertKeptOrNamed(times(), target(kind));

    switch (kind) {
      case "LOCAL" ->
          assertThat(failed)
              .doesNotContain("ms-1", "ms0", "year1902")
              .contains("ms" + Long.MAX_VALUE);
      case "MINIO" -> assertThat(failed).isEmpty();
      default ->
          assertThat(failed).containsOnly("ms-1", "ms-1000", "ms-1001", "year1601", "year1902");
    }
  }

  @ParameterizedTest
  @MethodSource("targets")
  void preservedValues(String kind) throws IOException {
    preserve = "--preserve";
    Map<String, Edge> edges = preserved();
    boolean isBucket = buckets().anyMatch(kind::equals);
    if (isBucket) {
      // A bucket only passes the text on, so the longest of each kind stands for the rest.
      Map<String, Edge> longest = new HashMap<>();
      edges
          .values()
          .forEach(
              edge ->
                  longest.merge(
                      edge.word().replaceAll("\\W", ""),
                      edge,
                      BinaryOperator.maxBy(Comparator.comparing(one -> one.toString().length()))));
      edges = longest;
    }
    for (String name : List.copyOf(edges.keySet())) {
      edges.put(name + "-directory/", edges.get(name));
    }
    if (!kind.equals("LOCAL")) {
      edges.putAll(layouts());
    }

    Set<String> failed = assertKeptOrNamed(edges, target(kind));

    assertThat(failed).doesNotContain("ms0", "replication512", "blocksize512");
    assertThat(failed.isEmpty()).isEqualTo(isBucket);
  }

  @ParameterizedTest
  @MethodSource("buckets")
  void metadataAndTags(String kind) throws IOException {
    Map<String, Edge> edges = properties();
    if (kind.matches("GCS|OCI|AZURE_HIERARCHY")) {
      // These have no tags at all.
      edges.values().removeIf(edge -> edge.headers().containsKey(TAGGING));
    }

    assertThat(assertKeptOrNamed(edges, target(kind)))
        .doesNotContain("emptyValue", "fullTags", "manyFields");
  }

  /** Returns the names that failed. */
  private Set<String> assertKeptOrNamed(Map<String, Edge> edges, String target) throws IOException {
    FakeSite source = bucket();
    edges.forEach(
        (name, edge) ->
            fake()
                .put(
                    source.bucket,
                    "s/" + name,
                    new byte[name.endsWith("/") ? 0 : 1],
                    edge.headers()));

    SortedMap<String, String> failures = failures(job("cp", source.uri("s"), target));
    failures.forEach(
        (name, error) ->
            softly
                .assertThat(error.replace(name, ""))
                .as(name)
                .containsPattern("(?i)" + edges.get(name).word())
                .doesNotContain("damaged", "bug"));
    for (String command : List.of("cp", "mirror")) {
      List<JsonNode> rows = job(command, source.uri("s"), target);
      softly.assertThat(failures(rows)).as(command + " again").isEqualTo(failures);
      softly
          .assertThat(rows)
          .as(command + " again")
          .filteredOn(row -> !row.get("action").asText().matches("skipped|failed"))
          .isEmpty();
    }
    long failedFiles = failures.keySet().stream().filter(name -> !name.endsWith("/")).count();
    long files = edges.keySet().stream().filter(name -> !name.endsWith("/")).count();
    softly
        .assertThat(verify(words(mounts, source.uri("s"), target)).count("matched"))
        .isEqualTo(files - failedFiles);

    softly.assertThat(failures(job("cp", target, source.uri("back")))).as("the way back").isEmpty();
    for (String name : edges.keySet()) {
      if (!failures.containsKey(name)) {
        Map<String, String> given = new HashMap<>(edges.get(name).headers());
        given.remove(TAGGING);
        softly
            .assertThat(fake().headers(source.bucket, "back/" + name))
            .as(name)
            .containsAllEntriesOf(given);
        softly
            .assertThat(fake().tags(source.bucket, "back/" + name))
            .as(name)
            .isEqualTo(fake().tags(source.bucket, "s/" + name));
      }
    }

    softly.assertThat(failures(job("mv", source.uri("s"), target))).as("mv").isEqualTo(failures);
    softly
        .assertThat(source.leaves("s/"))
        .as("left by mv")
        .containsAll(failures.keySet())
        .allMatch(name -> name.endsWith("/") || failures.containsKey(name));
    softly.assertAll();
    return failures.keySet();
  }

  private static String[] words(String... words) {
    return Stream.of(words).filter(word -> !word.isEmpty()).toArray(String[]::new);
  }

  /** The rows of the job's report. */
  private List<JsonNode> job(String name, String from, String to) throws IOException {
    Path report = scratch.resolve(UUID.randomUUID() + ".jsonl");
    Run run = barge().run(command(name, words(mounts, preserve, "--report=" + report, from, to)));
    assertThat(run.exit()).as(run.err()).isIn(0, 1);
    List<JsonNode> rows = new ArrayList<>();
    for (String line : Files.readAllLines(report)) {
      rows.add(new ObjectMapper().readTree(line));
    }
    return rows;
  }

  /** Without what differs between any two runs: work files' names and requests' ids. */
  private static SortedMap<String, String> failures(List<JsonNode> rows) {
    SortedMap<String, String> failures = new TreeMap<>();
    for (JsonNode row : rows) {
      if (row.get("action").asText().equals("failed")) {
        failures.put(
            row.get("name").asText(),
            row.get("error").asText().replaceAll("[0-9A-Fa-f-]{16,}", "ID"));
      }
    }
    return failures;
  }
}
