/** Reads what people type, and lays out what they read. Knows no server and no command. */
@NullMarked
package io.basaltmq.cli.text;

import org.jspecify.annotations.NullMarked;
