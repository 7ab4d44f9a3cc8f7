/** The client and the workers of a cluster. */
@NullMarked
package dev.barge.core.remote;

import org.jspecify.annotations.NullMarked;
