package org.partita.core.home;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.partita.core.error.FatalException;

/**
 * Registers a handler for a signal, by default SIGHUP. It reaches sun.misc.Signal by reflection because javac's warning
 * about that class cannot be turned off.
 */
public final class SignalHandlers {
    private SignalHandlers() {}

    public static void register(Runnable action) {
        register("HUP", action);
    }

    public static void register(String name, Runnable action) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            MethodHandle run = MethodHandles.publicLookup()
                    .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
                    .bindTo(action);
            signal.getMethod("handle", signal, handler)
                    .invoke(
                            null,
                            signal.getConstructor(String.class).newInstance(name),
                            MethodHandleProxies.asInterfaceInstance(
                                    handler, MethodHandles.dropArguments(run, 0, signal)));
        } catch (ReflectiveOperationException e) {
            throw new FatalException(
                    "this Java cannot catch SIG" + name + "; it needs the module jdk.unsupported, and no -Xrs", e);
        }
    }
}
