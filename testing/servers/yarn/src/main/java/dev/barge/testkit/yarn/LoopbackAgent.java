package dev.barge.testkit.yarn;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import org.apache.xbean.asm9.ClassReader;
import org.apache.xbean.asm9.ClassVisitor;
import org.apache.xbean.asm9.ClassWriter;
import org.apache.xbean.asm9.Label;
import org.apache.xbean.asm9.MethodVisitor;
import org.apache.xbean.asm9.Opcodes;
import org.jspecify.annotations.Nullable;

/**
 * Has a JVM bind loopback wherever it asks for every address. MapReduce's application master has
 * three listeners, and no setting for their address.
 */
public final class LoopbackAgent implements ClassFileTransformer {
  private static final String ADDRESS = "java/net/InetAddress";
  private static final String BIND =
      "(Ljava/net/ProtocolFamily;Ljava/io/FileDescriptor;Ljava/net/InetAddress;I)V";
  private static final int ADDRESS_SLOT = 2;

  private volatile boolean patched;

  private LoopbackAgent() {}

  /** Ends the JVM if this Java's sockets are not as expected. */
  public static void premain(String arguments, Instrumentation jvm) throws ClassNotFoundException {
    LoopbackAgent agent = new LoopbackAgent();
    jvm.addTransformer(agent);
    Class.forName("sun.nio.ch.Net", false, null);
    jvm.removeTransformer(agent);
    if (!agent.patched) {
      throw new IllegalStateException("Cannot keep this JVM's listeners on loopback");
    }
  }

  @Override
  public byte @Nullable [] transform(
      ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] code) {
    if (!"sun/nio/ch/Net".equals(name)) {
      return null;
    }
    ClassWriter writer = new ClassWriter(0);
    new ClassReader(code)
        .accept(
            new ClassVisitor(Opcodes.ASM9, writer) {
              @Override
              public MethodVisitor visitMethod(
                  int access, String method, String type, String generic, String[] thrown) {
                MethodVisitor next = super.visitMethod(access, method, type, generic, thrown);
                return method.equals("bind") && type.equals(BIND) ? new Narrowing(next) : next;
              }
            },
            0);
    return writer.toByteArray();
  }

  private final class Narrowing extends MethodVisitor {
    Narrowing(MethodVisitor next) {
      super(Opcodes.ASM9, next);
    }

    @Override
    public void visitCode() {
      super.visitCode();
      Label specific = new Label();
      visitVarInsn(Opcodes.ALOAD, ADDRESS_SLOT);
      visitMethodInsn(Opcodes.INVOKEVIRTUAL, ADDRESS, "isAnyLocalAddress", "()Z", false);
      visitJumpInsn(Opcodes.IFEQ, specific);
      visitMethodInsn(
          Opcodes.INVOKESTATIC, ADDRESS, "getLoopbackAddress", "()L" + ADDRESS + ";", false);
      visitVarInsn(Opcodes.ASTORE, ADDRESS_SLOT);
      visitLabel(specific);
      visitFrame(Opcodes.F_SAME, 0, null, 0, null);
      patched = true;
    }
  }
}
