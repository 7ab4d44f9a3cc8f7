/** A loopback relay that makes a local server seem far away. */
@NullMarked
package dev.barge.bench.relay;

import org.jspecify.annotations.NullMarked;
