package helpings;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.HashMap;
import java.util.Map;

/** An entry's classes, for one game. Their code is kept, as the usual search takes a millisecond. */
final class GameLoader extends URLClassLoader {
    private static final Map<String, byte[]> CODE = new HashMap<>();
    static boolean usesLogging;
    private final File classes;
    private final ProtectionDomain origin;

    GameLoader(File classes, File files) throws IOException {
        super(new URL[] {classes.toURI().toURL(), files.toURI().toURL()});
        this.classes = classes;
        origin = new ProtectionDomain(new CodeSource(getURLs()[0], (CodeSigner[]) null), null);
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve)
            throws ClassNotFoundException {
        usesLogging |= name.startsWith("java.util.logging.");
        byte[] code = CODE.get(name);
        if (code == null || findLoadedClass(name) != null) {
            return super.loadClass(name, resolve);
        }
        return defineClass(name, code, 0, code.length, origin);
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        try {
            File file = new File(classes, name.replace('.', '/') + ".class");
            CODE.put(name, Files.readAllBytes(file.toPath()));
            return loadClass(name, false);
        } catch (IOException notCompiledHere) {
            return super.findClass(name);
        }
    }
}
