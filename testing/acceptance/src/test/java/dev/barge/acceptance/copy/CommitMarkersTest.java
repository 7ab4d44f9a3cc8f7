package dev.barge.acceptance.copy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.store.Names;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.Operation;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommitMarkersTest extends SiteFixture {
  @ParameterizedTest
  @ValueSource(strings = {"_SUCCESS", "_delta_log/0.json", "_spark_metadata/0"})
  void aMarkerIsSentOnlyOnceItsDataIsThere(String marker) throws IOException {
    Site source = local().with("t/", List.of(marker, "A", "part-0", "y=1/part-1", "y=1/_SUCCESS"));
    source.put("t/y=2/split", Site.noise(20 << 20));
    Site target = bucket();
    List<String> present = Collections.synchronizedList(new ArrayList<>());
    fake()
        .faults()
        .on(Operation.PUT_OBJECT)
        .key("t/" + marker)
        .inject(Fault.before(request -> present.addAll(target.names())));
    assertCounts(cp(source.uri(""), target.uri("")), 6, 0, 0);
    assertThat(present)
        .containsExactly("t/A", "t/part-0", "t/y=1/_SUCCESS", "t/y=1/part-1", "t/y=2/split");
  }

  @ParameterizedTest
  @MethodSource("stores")
  void markersAreWithheldUntilTheirDataIsCopied(Site.Type type) throws IOException {
    Site source =
        bucket()
            .with(
                "_SUCCESS",
                "bad/_SUCCESS",
                "bad/_delta_log/0.json",
                "bad/_spark_metadata/0",
                "bad/y=1/part",
                "good/_SUCCESS",
                "good/_delta_log/0.json",
                "good/part");
    Site target = site(type);
    fake()
        .faults()
        .on(Operation.GET_OBJECT, Operation.COPY_OBJECT)
        .key("bad/y=1/part")
        .inject(Fault.accessDenied());
    Run run = cp(source.uri(""), target.uri(""));
    assertCounts(run, 3, 0, 5);
    assertThat(run.err()).contains(source.uri("bad/_SUCCESS: withheld"));
    assertThat(target.names())
        .filteredOn(name -> !name.endsWith("/"))
        .containsOnly("good/_SUCCESS", "good/_delta_log/0.json", "good/part");

    fake().faults().clear();
    assertCounts(cp(source.uri(""), target.uri("")), 5, 3, 0);
    assertThat(target.tree("")).isEqualTo(source.tree(""));
  }

  @Test
  void aMarkerIsWithheldWhenTheListingBreaksOff() throws IOException {
    Site source = bucket().with("_SUCCESS", "a", "b", "c", "d", "e");
    Site target = local();
    fake().pageSize(3);
    fake()
        .faults()
        .on(Operation.LIST_OBJECTS)
        .where(request -> !request.parameter("continuation-token").isEmpty())
        .inject(Fault.accessDenied());
    assertThat(cp(source.uri(""), target.uri("")).exits(1).err())
        .contains("Not every file was tried");
    assertThat(target.names()).contains("a").doesNotContain("_SUCCESS");
  }

  @Test
  void aMirrorSendsASuccessMarkerAfterItsDeletesAndACommitLogBeforeThem() throws IOException {
    Site source = local().with("_SUCCESS", "t/_SUCCESS", "t/_delta_log/1.json", "t/new");
    Site target = bucket().with("t/stale", "z/stale");
    Map<String, List<String>> present = new ConcurrentHashMap<>();
    fake()
        .faults()
        .on(Operation.PUT_OBJECT)
        .inject(
            Fault.before(
                request ->
                    present.put(
                        request.key(),
                        target.names().stream().filter(name -> !Names.isOfLocks(name)).toList())));

    assertCounts(mirror(source.uri(""), target.uri("")), 4, 0, 0);

    assertThat(present.get("t/_delta_log/1.json")).contains("t/stale");
    assertThat(present.get("t/_SUCCESS")).containsExactly("t/_delta_log/1.json", "t/new");
    assertThat(present.get("_SUCCESS")).contains("t/_SUCCESS").doesNotContain("z/stale");
  }

  @Test
  void aPartitionsSuccessMarkerDoesNotPutItsTablesLogAfterTheDeletes() throws IOException {
    Site source = local().with("_SUCCESS", "_delta_log/1.json", "y=1/d=1/_SUCCESS", "y=1/d=1/new");
    Site target = bucket().with("y=1/d=1/stale");
    Map<String, List<String>> present = new ConcurrentHashMap<>();
    fake()
        .faults()
        .on(Operation.PUT_OBJECT)
        .inject(
            Fault.before(
                request ->
                    present.put(
                        request.key(),
                        target.names().stream().filter(name -> !Names.isOfLocks(name)).toList())));

    assertCounts(mirror(source.uri(""), target.uri("")), 4, 0, 0);

    assertThat(present.get("_delta_log/1.json")).containsExactly("y=1/d=1/new", "y=1/d=1/stale");
    assertThat(present.get("_SUCCESS"))
        .containsExactly("_delta_log/1.json", "y=1/d=1/_SUCCESS", "y=1/d=1/new");
  }

  @Test
  void aWithheldMarkerStopsTheDeletesBelowItThoughAnotherWaitsForThem() throws IOException {
    Site source = local().with("_SUCCESS", "a/_SUCCESS", "a/new", "b/new");
    Site target = bucket().with("a/stale", "stale");
    fake().faults().on(Operation.PUT_OBJECT).key("b/new").inject(Fault.accessDenied());

    mirror(source.uri(""), target.uri("")).exits(1);

    assertThat(target.names()).containsExactly("a/new", "a/stale", "stale");
  }

  @ParameterizedTest
  @ValueSource(strings = {"t/y=2/new", "t/_delta_log/1.json"})
  void aTableThatKeepsItsOldLogKeepsItsOldFiles(String failing) throws IOException {
    Site source = local().with("t/_delta_log/1.json", "t/y=2/new");
    Site target = bucket().with("t/_delta_log/0.json", "t/y=1/old", "u/stale");
    fake().faults().on(Operation.PUT_OBJECT).key(failing).inject(Fault.accessDenied());

    mirror(source.uri(""), target.uri("")).exits(1);

    assertThat(target.names())
        .contains("t/_delta_log/0.json", "t/y=1/old")
        .doesNotContain("u/stale");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aSuccessMarkerIsWithheldWhereStaleFilesStay(boolean byLimit) throws IOException {
    Site source = local().with("clean/_SUCCESS", "clean/new", "t/_SUCCESS", "t/new");
    Site target = bucket().with("t/stale");
    fake()
        .faults()
        .on(Operation.DELETE_OBJECT, Operation.DELETE_OBJECTS)
        .where(request -> !request.key().contains(".barge-"))
        .inject(Fault.accessDenied());

    Run run = mirror("--max-delete=" + (byLimit ? 0 : 1), source.uri(""), target.uri(""));

    assertThat(run.exits(1).err()).contains("t/_SUCCESS: withheld, since stale files");
    assertThat(target.names()).contains("clean/_SUCCESS", "t/stale").doesNotContain("t/_SUCCESS");
    fake().faults().clear();
    mirror(source.uri(""), target.uri("")).exits(0);
    assertThat(target.tree("")).isEqualTo(source.tree(""));
  }
}
