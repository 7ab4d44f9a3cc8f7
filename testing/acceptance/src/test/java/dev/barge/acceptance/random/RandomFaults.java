package dev.barge.acceptance.random;

import static dev.barge.testkit.objectstore.Operation.COMPLETE_MULTIPART_UPLOAD;
import static dev.barge.testkit.objectstore.Operation.COPY_OBJECT;
import static dev.barge.testkit.objectstore.Operation.DELETE_OBJECT;
import static dev.barge.testkit.objectstore.Operation.DELETE_OBJECTS;
import static dev.barge.testkit.objectstore.Operation.GET_OBJECT;
import static dev.barge.testkit.objectstore.Operation.LIST_OBJECTS;
import static dev.barge.testkit.objectstore.Operation.PUT_OBJECT;
import static dev.barge.testkit.objectstore.Operation.UPLOAD_PART;

import dev.barge.testkit.objectstore.FakeS3;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.Operation;
import java.util.ArrayList;
import java.util.List;

/** Makes some of the fake's next requests go wrong. */
final class RandomFaults {
  private static final List<Operation> ANY = List.of(Operation.values());

  private static final List<Operation> DATA =
      List.of(GET_OBJECT, PUT_OBJECT, COPY_OBJECT, UPLOAD_PART);

  private record Choice(Fault fault, List<Operation> operations) {}

  private RandomFaults() {}

  static void inject(Scenario scenario, FakeS3 fake) {
    List<Choice> choices = new ArrayList<>(choices(scenario.below(1 << 23)));
    for (int rules = 1 + scenario.below(3); rules > 0; rules--) {
      Choice choice = choices.remove(scenario.below(choices.size()));
      int after = scenario.below(choice.operations().equals(ANY) ? 16 : 3);
      // Two reads with the same damage pass for an object whose ETag is no MD5.
      int times = choice.fault() instanceof Fault.FlipDownloadBit ? 1 : 1 + scenario.below(2);
      scenario.log("  fault: %s, %d times after %d".formatted(choice.fault(), times, after));
      fake.faults()
          .onAnything()
          .where(request -> choice.operations().contains(request.operation()))
          .after(after)
          .times(times)
          .inject(choice.fault());
    }
  }

  private static List<Choice> choices(int offset) {
    return List.of(
        new Choice(Fault.internalError(), ANY),
        new Choice(Fault.slowDown(), ANY),
        new Choice(Fault.accessDenied(), ANY),
        new Choice(Fault.error(400, "InvalidRequest"), ANY),
        new Choice(Fault.dropReply(), ANY),
        new Choice(Fault.internalError(), DATA),
        new Choice(Fault.accessDenied(), DATA),
        new Choice(Fault.error(400, "InvalidRequest"), DATA),
        new Choice(
            Fault.dropReply(), List.of(COMPLETE_MULTIPART_UPLOAD, DELETE_OBJECT, DELETE_OBJECTS)),
        new Choice(Fault.accessDenied(), List.of(LIST_OBJECTS)),
        new Choice(Fault.flipUploadBit(offset), List.of(PUT_OBJECT, UPLOAD_PART)),
        new Choice(Fault.flipDownloadBit(offset), List.of(GET_OBJECT)),
        new Choice(Fault.cutDownload(offset), List.of(GET_OBJECT, LIST_OBJECTS)),
        new Choice(
            Fault.errorAfter200("InternalError"), List.of(COMPLETE_MULTIPART_UPLOAD, COPY_OBJECT)),
        new Choice(
            Fault.errorForKeys(key -> key.contains("/a"), "AccessDenied"),
            List.of(DELETE_OBJECTS)));
  }
}
