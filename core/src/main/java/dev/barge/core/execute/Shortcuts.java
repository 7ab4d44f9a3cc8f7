package dev.barge.core.execute;

import dev.barge.core.append.Appends;
import dev.barge.core.incremental.Renames;
import dev.barge.core.write.Growth;
import org.jspecify.annotations.Nullable;

/** The ways in which a job may spare itself the sending of a whole file. */
public record Shortcuts(@Nullable Renames renames, @Nullable Appends appends) {
  /** Ends in one call to the shipment's client, and does not throw. */
  void send(Shipment shipment) {
    if (renames == null) {
      sendBytes(shipment);
    } else {
      renames.follow(shipment, () -> sendBytes(shipment));
    }
  }

  private void sendBytes(Shipment shipment) {
    if (appends == null) {
      shipment.copyFor(shipment.client(), Growth.NONE).send();
    } else {
      appends.send(shipment);
    }
  }
}
