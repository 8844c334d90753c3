import java.io.*;
import java.lang.reflect.*;
import java.net.*;
import java.nio.file.*;
import java.util.*;

/** Serves a Java solution. solution.hpp describes the protocol. */
public class JavaAdapter {
  // Returns `solution` from the first of the classes that has it. A new class loader gives new static fields.
  static Method load(Path folder, List<String> names) throws Exception {
    URL[] classes = {folder.toUri().toURL()};
    ClassLoader loader = new URLClassLoader(classes, ClassLoader.getPlatformClassLoader());
    for (String name : names) {
      try {
        return loader.loadClass(name).getDeclaredMethod("solution", int.class, int.class, String[].class);
      } catch (NoSuchMethodException notInThisClass) {
        continue;
      }
    }
    System.err.println("no class with int solution(int m, int n, String[] board)");
    System.exit(1);
    return null;
  }

  static Object instance(Method solution) throws Exception {
    if (Modifier.isStatic(solution.getModifiers())) return null;
    Constructor<?> constructor = solution.getDeclaringClass().getDeclaredConstructor();
    constructor.setAccessible(true);
    return constructor.newInstance();
  }

  public static void main(String[] arguments) throws Throwable {
    Path folder = Paths.get(arguments[0]);
    List<String> names = new ArrayList<>(); // Of all the compiled classes, with Solution first.
    Files.walk(folder).map(file -> folder.relativize(file).toString()).filter(name -> name.endsWith(".class"))
        .sorted(Comparator.comparing((String name) -> !name.endsWith("Solution.class")).thenComparing(name -> name))
        .forEach(name -> names.add(name.substring(0, name.length() - ".class".length()).replace('/', '.')));
    Method solution = load(folder, names);
    BufferedReader requests = new BufferedReader(new FileReader("/dev/fd/3"));
    PrintStream answers = new PrintStream(new FileOutputStream("/dev/fd/4"), true);
    answers.println("ready");
    for (String line; (line = requests.readLine()) != null; ) {
      if (arguments[1].equals("fresh")) solution = load(folder, names);
      solution.setAccessible(true);
      String[] rows = line.split(" ");
      try {
        answers.println(solution.invoke(instance(solution), rows.length, rows[0].length(), rows));
      } catch (InvocationTargetException thrown) {
        throw thrown.getCause();
      }
    }
  }
}
