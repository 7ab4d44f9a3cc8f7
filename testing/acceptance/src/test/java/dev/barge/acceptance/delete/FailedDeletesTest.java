package dev.barge.acceptance.delete;

import static dev.barge.testkit.objectstore.Operation.DELETE_OBJECT;
import static dev.barge.testkit.objectstore.Operation.DELETE_OBJECTS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.SiteFixture;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.FaultRule;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A delete that is reported as failed does not prove that the copy still has a source. */
class FailedDeletesTest extends SiteFixture {
  @ParameterizedTest
  @ValueSource(strings = {"-Dbarge.attempts=1", "-Dbarge.attempts=3"})
  void aSourceWhoseDeleteGotNoReplyCountsAsMoved(String attempts) throws IOException {
    Site source = bucket().with("in/f");
    Site target = local();
    FaultRule lostReply =
        fake().faults().on(DELETE_OBJECT, DELETE_OBJECTS).times(1).inject(Fault.dropReply());
    fake().faults().onAnything().where(any -> lostReply.hits() > 0).inject(Fault.accessDenied());
    mv(attempts, source.uri("in"), target.uri("")).exits(1);
    fake().faults().clear();
    assertThat(source.names()).isEmpty();
    source.put("in/f", "another");

    assertCounts(mv(source.uri("in"), target.uri("")), 0, 0, 1);

    assertThat(target.tree("")).isEqualTo(Map.of("f", "in/f"));
  }

  @Test
  void whatAnEarlierMoveBroughtStaysMoved() throws IOException {
    Site source = bucket();
    Site target = local();
    source.put("first/f", "same");
    source.put("second/f", "same");
    mv(source.uri("first"), target.uri("")).exits(0);
    fake().faults().on(DELETE_OBJECT, DELETE_OBJECTS).inject(Fault.accessDenied());
    mv(source.uri("second"), target.uri("")).exits(1);
    fake().faults().clear();
    source.put("second/f", "edited");

    assertCounts(mv(source.uri("second"), target.uri("")), 0, 0, 1);

    assertThat(target.tree("")).isEqualTo(Map.of("f", "same"));
  }
}
