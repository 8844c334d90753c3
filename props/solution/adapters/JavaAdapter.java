import java.io.*;
import java.lang.reflect.*;
import java.net.*;

/** Serves a Java solution. solution.hpp describes the protocol. */
public class JavaAdapter {
  // A new class loader gives new static fields.
  static Method load(String folder, String name) throws Exception {
    URL[] classes = {new File(folder).toURI().toURL()};
    ClassLoader loader = new URLClassLoader(classes, ClassLoader.getPlatformClassLoader());
    try {
      return loader.loadClass(name).getDeclaredMethod("solution", int.class, int.class, String[].class);
    } catch (ClassNotFoundException | NoSuchMethodException missing) {
      System.err.println("no class Solution with int solution(int m, int n, String[] board)");
      System.exit(1);
      return null;
    }
  }

  public static void main(String[] arguments) throws Throwable {
    Method solution = load(arguments[1], arguments[2]);
    BufferedReader requests = new BufferedReader(new FileReader("/dev/fd/3"));
    PrintStream answers = new PrintStream(new FileOutputStream("/dev/fd/4"), true);
    answers.println("ready");
    for (String line; (line = requests.readLine()) != null; ) {
      if (arguments[0].equals("fresh")) solution = load(arguments[1], arguments[2]);
      Constructor<?> constructor = solution.getDeclaringClass().getDeclaredConstructor();
      AccessibleObject.setAccessible(new AccessibleObject[] {constructor, solution}, true);
      String[] rows = line.split(" ");
      try {
        answers.println(solution.invoke(constructor.newInstance(), rows.length, rows[0].length(), rows));
      } catch (InvocationTargetException thrown) {
        throw thrown.getCause();
      }
    }
  }
}
