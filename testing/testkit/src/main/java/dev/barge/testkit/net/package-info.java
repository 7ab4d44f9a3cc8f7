/** The sockets, threads and HTTP framing that the test servers share. */
@NullMarked
package dev.barge.testkit.net;

import org.jspecify.annotations.NullMarked;
