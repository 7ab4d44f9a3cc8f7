/** Places in the servers and fakes, and the servers that tests share. */
@NullMarked
package dev.barge.testkit.site;

import org.jspecify.annotations.NullMarked;
