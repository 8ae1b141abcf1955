/** The commands, and the two programs that run them: the resident agent, and a JVM for one command. */
package org.partita.commands;
